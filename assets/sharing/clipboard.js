// Browsers give the clipboard only to https pages and to localhost. Text has an older way that works anywhere.

export const canCopyPictures = () => Boolean(navigator.clipboard?.write && window.ClipboardItem);

/** Copies a text box's content. Resolves with what to tell the user. */
export async function copyText(box) {
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    box.focus();
    box.select();
    if (!document.execCommand("copy")) return "This browser will not copy it. It is selected: press Ctrl+C, or ⌘C.";
  }
  return "Copied.";
}

/** Takes the promise of a PNG, since Safari wants the call made while the click is fresh. */
export function copyPicture(png) {
  return navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
}
