# A red packet for one chat group. It opens at once, and what is left after a day goes back.
id: new-year
currency: CNY
language: zh-Hans
red_packet:
  amount: "88.00"
  shares: 20
  split: random
  sender: user-1001
  greeting: 恭喜发财，大吉大利
  claim: { name: groups, value: family }
