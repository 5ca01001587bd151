id: tea
title: &name "Tea set"
opens_at: 2027-03-01 20:00:00Z
currency: JPY
items:
  - &one { id: a, name: *name, stock: 10, price: 100 }
description: |
  Two
  lines
image: https://shop.example/a.png
language: zh-Hant
specifications: [{ name: a, value: b }]
reviews: [{ text: good, rating: 5 }]
payment_methods: [{ id: card }]
eligibility: { claims: [{ name: tier, value: gold }], min_account_days: 3, deny_list: bots }
challenge: { type: work, bits: 10 }
verify_url: https://shop.example/v
