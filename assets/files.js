// Uploaded files stay in this browser, by key, so that any server can be sent them again.

const held = new Map();

function transact(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("regression-playground", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Rejects when the browser has no room; the file then lasts until the page is left. */
export function keepFile(key, blob) {
  held.set(key, blob);
  return transact("readwrite", (files) => files.put(blob, key));
}

export async function keptFile(key) {
  return held.get(key) ?? transact("readonly", (files) => files.get(key)).catch(() => undefined);
}
