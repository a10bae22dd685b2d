// The answers and the submit of one attempt that the server has not acknowledged. The state is kept in localStorage,
// else in a partitioned cookie, which a cross-site frame may still have, and else only in memory.
const KEY_PREFIX = "anaume-attempt-";
const MAX_AGE_SECONDS = 30 * 24 * 60 * 60;
const MAX_COOKIE_LENGTH = 3000; // with the session cookie, within nginx's limit of 8 kB for a header

// `answers` maps a field name to { index, chosenAt }. `submitAt` is the time at which Submit was pressed, or null.
// The format, such as q12=3_1799000000000&submit=1799000000001, is compact and valid in a cookie.
function serializeState({ answers, submitAt }) {
  const fields = Object.entries(answers).map(([name, { index, chosenAt }]) => [name, `${index}_${chosenAt}`]);
  if (submitAt) fields.push(["submit", submitAt]);
  return String(new URLSearchParams(fields));
}

function parseState(text) {
  const fields = new URLSearchParams(text);
  const answers = {};
  for (const [name, value] of fields) {
    const match = value.match(/^(\d)_(\d+)$/);
    if (match) answers[name] = { index: Number(match[1]), chosenAt: Number(match[2]) };
  }
  return { answers, submitAt: Number(fields.get("submit")) || null };
}

export const getLatestTimestamp = ({ answers, submitAt }) =>
  Math.max(submitAt ?? 0, ...Object.values(answers).map((answer) => answer.chosenAt));

export const isEmpty = ({ answers, submitAt }) => !submitAt && !Object.keys(answers).length;

// The subset of the Storage interface that Outbox uses. The Cookie Store API is asynchronous, so it cannot stand in.
const cookieStorage = {
  getItem(key) {
    const cookie = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${key}=`));
    return cookie?.slice(key.length + 1) ?? null;
  },
  setItem(key, value, maxAge = MAX_AGE_SECONDS) {
    if (value.length > MAX_COOKIE_LENGTH) throw new RangeError(`Cookie ${key} exceeds ${MAX_COOKIE_LENGTH} characters`);
    document.cookie = `${key}=${value}; Path=${location.pathname}; Max-Age=${maxAge}; Secure; SameSite=None; Partitioned`;
    if (value && this.getItem(key) !== value) throw new Error(`The browser rejected cookie ${key}`);
  },
  removeItem(key) {
    this.setItem(key, "", 0);
  },
};

function removeExpiredStates(now, currentKey) {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX) && key !== currentKey)) {
    const age = now - getLatestTimestamp(parseState(localStorage.getItem(key) ?? ""));
    if (age > MAX_AGE_SECONDS * 1000) localStorage.removeItem(key);
  }
}

export class Outbox {
  isPersistent = true; // false while the last write to storage has failed
  #key;
  #storage;
  #serializedState = "";

  constructor(storageKey, now) {
    this.#key = KEY_PREFIX + storageKey;
    try {
      removeExpiredStates(now, this.#key);
      this.#storage = localStorage;
    } catch {
      this.#storage = cookieStorage; // access to localStorage is denied
    }
  }

  // Reads from storage each time, because other tabs share it.
  readState() {
    try {
      if (this.isPersistent) this.#serializedState = this.#storage.getItem(this.#key) ?? "";
    } catch {
      this.isPersistent = false;
    }
    return parseState(this.#serializedState);
  }

  updateState(mutate) {
    const state = this.readState();
    mutate(state);
    this.#serializedState = serializeState(state);
    try {
      if (isEmpty(state)) this.#storage.removeItem(this.#key);
      else this.#storage.setItem(this.#key, this.#serializedState);
      this.isPersistent = true;
    } catch {
      this.isPersistent = false;
    }
  }

  // Calls `listener` when another tab changes the state in localStorage.
  addChangeListener(listener) {
    addEventListener("storage", (event) => event.key === this.#key && listener());
  }
}
