"use strict";
// A word lists its senses as "id:score". Blocks of JSON, which arrive with the text, describe the ids.
const senses = new Map();
let blocksRead = 0;
let current = null;

function describe(id) {
  if (!senses.has(id)) {
    const blocks = document.querySelectorAll("script[type='application/json']");
    for (; blocksRead < blocks.length && !senses.has(id); blocksRead++) {
      for (const entry of Object.entries(JSON.parse(blocks[blocksRead].textContent))) senses.set(...entry);
    }
  }
  return senses.get(id);
}

function element(name, ...content) {
  const made = document.createElement(name);
  made.append(...content); // strings become text, never markup
  return made;
}

function row(choice) {
  const [id, score] = choice.split(":");
  const [synset, key, meaning] = describe(id);
  const bar = element("i");
  bar.style.setProperty("--score", `${100 * score}%`);
  return element("div", element("b", synset), bar, element("span", score), element("p", meaning), element("code", key));
}

function place(card, word) {
  const lines = word.getClientRects();
  const first = lines[0], last = lines[lines.length - 1], view = document.documentElement, gap = 8;
  const above = last.bottom + gap + card.offsetHeight > innerHeight && first.top > card.offsetHeight + gap;
  const left = Math.min((above ? first : last).left, view.clientWidth - card.offsetWidth - gap);
  card.style.left = `${scrollX + Math.max(left, gap)}px`;
  card.style.top = `${scrollY + (above ? first.top - gap - card.offsetHeight : last.bottom + gap)}px`;
}

function show(target) {
  const card = document.getElementById("card");
  if (!card) return;
  current?.removeAttribute("aria-describedby");
  current = target?.dataset?.senses ? target : null;
  card.hidden = !current;
  if (!current) return;
  card.replaceChildren(...current.dataset.senses.split(" ").map(row));
  card.style.setProperty("--hue", getComputedStyle(current).getPropertyValue("--hue"));
  current.setAttribute("aria-describedby", card.id);
  place(card, current);
}

// Not "mouseover", which also fires when the keyboard scrolls the page under a resting pointer.
addEventListener("mousemove", (event) => event.target !== current && show(event.target));
addEventListener("focusin", (event) => show(event.target));
addEventListener("focusout", () => show(null));
addEventListener("keydown", (event) => event.key === "Escape" && show(null));
