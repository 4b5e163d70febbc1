// Small helpers for the page's elements. Children are appended, so text is never read as markup.

const $ = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const none = (text) => element("span", { className: "none" }, text);
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
