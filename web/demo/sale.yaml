# The sale that `onsale demo` runs. The demo fills in each pair of double braces.
title: Lantern Night on the River
opens_at: "{{opens_at}}"
closes_at: "{{closes_at}}"
currency: USD
hold_seconds: {{hold_seconds}}
grace_seconds: {{grace_seconds}}
login_url: "{{shop_url}}/login"
checkout_url: "{{shop_url}}/checkout"

items:
  - id: lawn
    name: Lawn
    description: Bring a blanket
    stock: {{lawn_stock}}
    price: "25.00"
  - id: terrace
    name: Terrace
    description: A seat at the water's edge
    stock: {{terrace_stock}}
    price: "48.00"
  - id: boat
    name: Boat
    description: Afloat, beneath the lanterns
    stock: {{boat_stock}}
    price: "90.00"

image: "data:image/svg+xml;base64,{{picture}}"
image_alt: Paper lanterns rising over a river and an arched bridge at dusk
description: >-
  One evening of strings and drums on a floating stage, ending as a thousand paper lanterns rise
  over the old bridge.


  This is a sample sale. The event is made up and no money moves, but the tickets are really
  counted, and a simulated crowd is after them too.

specifications:
  - { name: Doors, value: "18:30, music from 19:30" }
  - { name: Length, value: About two hours }
  - { name: Place, value: "Riverside Park, east gate" }
  - { name: Included, value: One lantern to launch }

reviews:
  - author: Sample review
    rating: 5
    text: The whole river went quiet when the lanterns rose.
  - author: Sample review
    rating: 4
    text: Lovely sound from the terrace. Take a coat.

past_sales:
  - { label: Last autumn (sample), value: "2,400 in 3 minutes" }
  - { label: Last spring (sample), value: "1,800 in 5 minutes" }
