// What the waiting room says.

import { WORDS } from "./words.js";

Object.assign(WORDS, {
  entrance: WORDS.open,
  entranceText: [
    "Join the waiting room to buy.",
    "請先排隊，輪到您即可購買。",
    "请先排队，轮到您即可购买。",
  ],
  listOpen: WORDS.allHeld,
  listOpenText: [
    "Unpaid orders go to those on the waiting list.",
    "逾時未付款的名額將依序釋出給候補者。",
    "超时未支付的库存将按顺序释放给候补用户。",
  ],
  draw: ["You’re in the draw", "已加入抽籤", "已加入抽签"],
  drawText: ["Places are drawn #", "# 抽出排隊順序", "# 抽取排队顺序"],
  waiting: ["You’re in line", "排隊中", "排队中"],
  waitingText: [
    "Keep this page open. You can choose while you wait.",
    "請勿關閉本頁，等候時可先選好內容。",
    "请勿关闭本页，等待时可先选好内容。",
  ],
  listed: ["You’re on the waiting list", "候補中", "候补中"],
  listedText: [
    "All that is left is held. Unpaid orders go to those who stay, in turn.",
    "目前全數保留中，逾時未付款的名額將依序釋出，請勿關閉本頁。",
    "暂时被抢光，超时未支付的库存将按顺序释放，请勿关闭本页。",
  ],
  admitted: ["It’s your turn!", "輪到您了！", "轮到您了！"],
  admittedText: ["Order before the time runs out.", "請在時限內下單。", "请在限定时间内下单。"],
  lapsed: ["You’re no longer in line", "您已不在隊伍中", "您已不在队列中"],
  lapsedText: [
    "You left, or your turn passed. You can join again, at the back.",
    "您已退出或已過號，可以重新排隊。",
    "您已退出或已过号，可以重新排队。",
  ],
  sold_outText: [
    "Everything is sold, so there is no need to wait.",
    "已全數售出，不必再等候。",
    "已全部售出，无需继续等待。",
  ],

  shuffle: [
    "Everyone who joins before the opening is put in a random order. Coming early gives no advantage.",
    "開賣前加入的人一律隨機排序，提早加入沒有優勢。",
    "开售前加入的用户一律随机排序，提前加入没有优势。",
  ],
  arrival: [
    "The waiting room opens then: first come, first served.",
    "屆時開放排隊，先到先得。",
    "届时开放排队，先到先得。",
  ],

  join: ["Join the waiting room", "加入排隊", "加入排队"],
  joinList: ["Join the waiting list", "加入候補", "加入候补"],
  rejoin: ["Join again", "重新排隊", "重新排队"],
  joining: ["Joining…", "加入中…", "正在加入…"],
  notYet: ["Wait for your turn", "等候中", "等待中"],
  leave: ["Leave the line", "退出排隊", "退出排队"],
  sureToLeave: ["Give up your place?", "確定放棄排隊？", "确定放弃排队？"],

  position: ["Your place", "您的順位", "您的排位"],
  wait: ["Est. wait", "預估等候", "预计等待"],
  remaining: ["Left", "剩餘", "剩余"],
  minutes: ["# min", "# 分鐘", "# 分钟"],
});
