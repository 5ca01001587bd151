currency: TWD
red_packet: { amount: "88.00", shares: 8, split: equal, sender: ann, greeting: 恭喜, buyers: [bo, cy] }
