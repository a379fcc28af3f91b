// Galleries, menus, and the one tip that explains whatever has `data-help`.

import { clamp, find, findAll, on, setText } from "./dom.js";

const POPUPS = "details:is(.gallery, .menu)[open]";
const TIP_DELAY_MS = 500;

export function closePopups(except = null) {
  for (const popup of findAll(POPUPS).filter((each) => !each.contains(except))) {
    if (popup.contains(document.activeElement)) find("summary", popup).focus();
    popup.open = false;
  }
}

function placeBeside(node, anchor, below) {
  const [box, own] = [anchor.getBoundingClientRect(), node.getBoundingClientRect()];
  const fitsBelow = box.bottom + own.height + 12 < innerHeight;
  const top = below && !fitsBelow ? box.top - own.height - 6 : box.bottom + 6;
  node.style.left = `${clamp(box.left, 8, Math.max(8, innerWidth - own.width - 8))}px`;
  node.style.top = `${clamp(top, 8, Math.max(8, innerHeight - own.height - 8))}px`;
}

export function bindPopups() {
  const tip = find("#tip");
  let timer = 0;

  function hideTip() {
    clearTimeout(timer);
    tip.hidden = true;
  }

  function showTip(target) {
    hideTip();
    timer = setTimeout(() => {
      if (!target.isConnected || !target.offsetParent || !target.dataset.help) return;
      setText(tip, target.dataset.help);
      tip.hidden = false;
      placeBeside(tip, target, true);
    }, TIP_DELAY_MS);
  }

  on("pointerdown", "html", (_, event) => {
    closePopups(event.target);
    hideTip();
    const explained = event.pointerType === "touch" && event.target.closest("[data-help]");
    if (explained && !event.target.matches("input")) showTip(explained); // a finger cannot hover, so it rests
  });
  on("pointerover", "[data-help]", (target, event) => !event.buttons && showTip(target));
  on("focusin", "[data-help]", (target, event) => {
    event.target.ariaDescription = target.dataset.help;
    if (event.target.matches(":focus-visible:not([type=text], textarea)")) showTip(target);
  });
  for (const type of ["pointerout", "focusout", "input", "scroll"]) on(type, "html", hideTip);
  on("keydown", "html", (_, { key }) => {
    hideTip();
    if (key === "Escape") closePopups();
  });
  on("toggle", POPUPS, (popup) => {
    closePopups(popup);
    hideTip();
    placeBeside(find(":scope > div", popup), find("summary", popup), false);
  });
}
