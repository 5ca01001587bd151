# Three kinds of ticket that share one hall.
title: Spring tour
opens_at: 2027-03-01T20:00:00+08:00
closes_at: 2027-03-08T20:00:00+08:00
currency: USD

capacity: 5000
limit_per_buyer: 4
hold_seconds: 480

items:
  - id: general
    name: General admission
    stock: 5000
    price: 25.00
  - id: student
    name: Student
    description: Bring a student card.
    stock: 1000
    price: 15.00
  - id: front
    name: Front rows
    stock: 200
    price: 79.50
    limit_per_buyer: 2

login_url: https://shop.example/login
checkout_url: https://shop.example/checkout

description: |
  One night only, with the whole band.

  Doors open an hour before the show.
specifications:
  - name: Venue
    value: Riverside Hall
  - name: Length
    value: About two hours
reviews:
  - text: A sample review. Put a real one here, or remove it.
    rating: 5
past_sales:
  - label: Sample figure
    value: 5,000 in 4 minutes
