// An estimate of the server's clock in Unix milliseconds. It makes timestamps from different devices comparable.
export class ServerClock {
  #reference;

  // `serverTime` is the time at which the server rendered the page.
  constructor(serverTime) {
    const [navigation] = performance.getEntriesByType("navigation");
    const pageAge = navigation?.responseStart ? performance.now() - navigation.responseStart : 0;
    this.setTime(serverTime + pageAge);
  }

  setTime(serverTime) {
    this.#reference = { serverTime, wallTime: Date.now(), monotonicTime: performance.now() };
  }

  getTime() {
    const { serverTime, wallTime, monotonicTime } = this.#reference;
    // performance.now() can pause during sleep, and Date.now() can be set back.
    return Math.round(serverTime + Math.max(Date.now() - wallTime, performance.now() - monotonicTime));
  }
}
