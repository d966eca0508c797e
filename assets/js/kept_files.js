// The files that this tab has opened. They wait in IndexedDB, under a key that only this tab knows.
const KEY = "umap-lab-files";
const KEPT_FOR = 12 * 60 * 60 * 1000; // A closed tab cannot clear up, so the next visit does it.

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function withStore(use) {
  const opening = indexedDB.open(KEY);
  opening.onupgradeneeded = () => opening.result.createObjectStore(KEY);
  const database = await finished(opening);
  try {
    const transaction = database.transaction(KEY, "readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [result] = await Promise.all([finished(use(transaction.objectStore(KEY))), committed]);
    return result;
  } finally {
    database.close();
  }
}

// `files` holds each File under the server's name for it. Keys begin with the time, so the old ones are one range.
export async function keepFiles(files) {
  const [before, key] = [sessionStorage.getItem(KEY), [Date.now(), Math.random()]];
  sessionStorage.removeItem(KEY);
  if (before) await withStore((store) => store.delete(JSON.parse(before)));
  if (!Object.keys(files).length) return;
  await withStore((store) => store.put(files, key));
  sessionStorage.setItem(KEY, JSON.stringify(key));
}

export async function keptFiles() {
  const key = sessionStorage.getItem(KEY);
  const files = key && (await withStore((store) => store.get(JSON.parse(key))));
  await withStore((store) => store.delete(IDBKeyRange.upperBound([Date.now() - KEPT_FOR])));
  return files || {};
}
