// The one frame loop of a page's viewers, which sleeps when none has work, and the limit on what unseen ones hold.

/**
 * @typedef {object} Client
 * @property {(seconds: number) => boolean} tick Says whether it wants another.
 * @property {() => void} release Gives up its memory.
 */

/** Viewers that have left the screen keep their models, for a quick return, until there are more than this. */
const MOST_RESTING = 4;
const LONGEST_STEP = 0.25;

/** @type {Set<Client>[]} The second has the oldest first. */
const [awake, resting] = [new Set(), new Set()];
let lastTime = 0;
let isRunning = false;

/** @param {number} time */
function runFrame(time) {
  const seconds = lastTime ? Math.min((time - lastTime) / 1000, LONGEST_STEP) : 1 / 60;
  const clients = [...awake];
  awake.clear();
  isRunning = false;
  for (const client of clients) if (client.tick(seconds)) wake(client);
  lastTime = isRunning ? time : 0;
}

/** @param {Client} client */
export function wake(client) {
  awake.add(client);
  if (!isRunning) requestAnimationFrame(runFrame);
  isRunning = true;
}

/** @param {Client} client @param {boolean} isResting */
export function setResting(client, isResting) {
  if (isResting) resting.add(client);
  else resting.delete(client);
  for (const oldest of resting) {
    if (resting.size <= MOST_RESTING) break;
    resting.delete(oldest);
    oldest.release();
  }
}
