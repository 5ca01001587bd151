# Goods to deliver, described in Traditional Chinese.
title: 限量手作茶具組
language: zh-Hant
opens_at: 2027-11-11 00:00 +08:00
currency: TWD
items:
  - id: tea-set
    name: 一壺四杯
    stock: 300
    price: 1280

ask_address: true
payment_methods:
  - id: card
    name: 信用卡
  - id: transfer
    name: 銀行轉帳
