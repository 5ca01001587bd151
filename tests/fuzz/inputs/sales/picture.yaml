title: a
opens_at: 2027-03-01T20:00:00Z
currency: KWD
items: [{id: a, stock: 1, price: 0.125}]
image: data:image/png;base64,AAAA
guests: true
challenge: {type: turnstile, site_key: k}
