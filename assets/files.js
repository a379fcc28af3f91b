// Uploaded files stay in this browser, by key, so that any server can be sent them again.

const unstored = new Map();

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
export async function keepFile(key, blob) {
  unstored.set(key, blob);
  await transact("readwrite", (files) => files.put(blob, key));
  unstored.delete(key);
}

export async function keptFile(key) {
  return unstored.get(key) ?? transact("readonly", (files) => files.get(key)).catch(() => undefined);
}

/** `needed()` gives a set of keys. It is asked last, so that a file which has just been kept is in it. */
export function dropFilesExcept(needed) {
  return transact("readwrite", (files) => {
    const listing = files.getAllKeys();
    listing.onsuccess = () => {
      const kept = needed();
      for (const key of listing.result.filter((each) => !kept.has(each))) files.delete(key);
    };
    return listing;
  }).catch(() => {}); // a browser that forbids storage has none to free
}
