// A take stays on this device until the server has it whole. It is stored as it is played.

let opened;

function database() {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("takes", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("facts", { keyPath: "id" });
      request.result.createObjectStore("pieces");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return opened;
}

/** Resolves to the result of the request that `work(facts, pieces)` returns, once it is on disk. */
async function inStore(mode, work) {
  const transaction = (await database()).transaction(["facts", "pieces"], mode);
  const request = work(transaction.objectStore("facts"), transaction.objectStore("pieces"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const piecesOf = (id) => IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);

/** By id. Those that this page has made or read, and that are neither kept nor thrown away. */
const inMemory = new Map();

export class Take {
  /** Whether the device would not store some of it, so that it lasts only as long as the page. */
  isUnstored = false;

  /**
   * `facts` has `target`, which names the song or card, and `start`, the second at which it begins.
   * Pieces are 16-bit samples if it has a `rate`, and else the bytes of the file called `name`.
   */
  constructor(facts, pieces = []) {
    this.facts = { id: Date.now(), ...facts };
    this.pieces = pieces;
    inMemory.set(this.facts.id, this);
  }

  add(piece) {
    const key = [this.facts.id, this.pieces.push(piece) - 1];
    if (this.isUnstored) return Promise.resolve(); // what came after a gap would be out of time
    return this.#store((facts, pieces) => {
      facts.put(this.facts);
      pieces.put(piece, key);
    });
  }

  change(facts) {
    Object.assign(this.facts, facts);
    if (inMemory.has(this.facts.id)) this.#store((store) => store.put(this.facts));
  }

  /** As a file. One from the microphone can be cut to so many seconds. */
  file(seconds = Number.POSITIVE_INFINITY) {
    const { rate, name } = this.facts;
    if (!rate) return new File(this.pieces, name);
    const whole = new Blob(this.pieces);
    const sound = whole.slice(0, Math.min(whole.size, 2 * rate * seconds));
    return new File([wavHeader(rate, sound.size), sound], name);
  }

  async forget() {
    inMemory.delete(this.facts.id);
    await this.#store((facts, pieces) => {
      facts.delete(this.facts.id);
      pieces.delete(piecesOf(this.facts.id));
    });
  }

  /** Undo `forget`. */
  async restore() {
    inMemory.set(this.facts.id, this);
    await Promise.all(this.pieces.splice(0).map((piece) => this.add(piece)));
  }

  async #store(work) {
    try {
      await inStore("readwrite", work);
    } catch {
      this.isUnstored = true;
    }
  }
}

/** The facts of every take that is stored on this device. */
export function storedFacts() {
  return inStore("readonly", (facts) => facts.getAll()).catch(() => []);
}

/** The takes that wait for a song or a card, the oldest first. */
export async function waitingTakes(target) {
  for (const facts of await storedFacts()) {
    if (facts.target !== target || inMemory.has(facts.id)) continue;
    const pieces = await inStore("readonly", (_, store) => store.getAll(piecesOf(facts.id)));
    if (pieces.length && !inMemory.has(facts.id)) new Take(facts, pieces);
  }
  const found = [...inMemory.values()].filter((take) => take.facts.target === target);
  return found.sort((a, b) => a.facts.id - b.facts.id);
}

addEventListener("beforeunload", (event) => {
  if ([...inMemory.values()].some((take) => take.isUnstored)) event.preventDefault();
});

/** For mono sound of 16 bits. */
function wavHeader(rate, bytes) {
  const words = (...numbers) => new Uint32Array(numbers);
  const halves = (...numbers) => new Uint16Array(numbers);
  const format = [words(16), halves(1, 1), words(rate, 2 * rate), halves(2, 16)];
  return new Blob(["RIFF", words(36 + bytes), "WAVEfmt ", ...format, "data", words(bytes)]);
}
