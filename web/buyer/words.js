// Texts, as [English, 繁體中文, 简体中文]. A # stands for a value. Each page and part adds its own.

/** @type {Record<string, string[]>} */
export const WORDS = {
  loading: ["One moment…", "請稍候…", "请稍候…"],
  language: ["Language", "語言", "语言"],
};
