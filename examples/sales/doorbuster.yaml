# The least that a sale needs. Each buyer can have one, held for ten minutes while they pay.
title: Noise-cancelling headphones, half price
opens_at: 2027-11-26T09:00:00-05:00
currency: USD
items:
  - id: headphones
    name: Noise-cancelling headphones
    stock: 100
    price: 149.00
