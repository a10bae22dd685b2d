// A failed request leaves the page unchanged and displays an error.
const errorNotice = document.getElementById("trouble");
let isPollError = false;

const isPoll = (ctx) => "polls" in ctx.sourceElement.dataset;
const hasContentType = (ctx, type) => ctx.response.headers.get("Content-Type")?.startsWith(type);
// The response to a rejected action on a question is that question's card, which contains the error.
const isCardResponse = (ctx) => ctx.response.status < 500 && hasContentType(ctx, "text/html") && ctx.text.includes("hx-swap-oob");

export function showError(message) {
  Object.assign(errorNotice, { textContent: message, hidden: false });
  isPollError = false;
}

function showRequestError(ctx, message = errorNotice.dataset.networkError) {
  showError(message);
  isPollError = isPoll(ctx);
}

// While a request waits in the queue, its element may be replaced. It still counts, unless it only repeats the request
// that replaced it, or asks for what the page no longer shows.
const lastBodies = new WeakMap();

document.addEventListener("htmx:before:request", (event) => {
  const { ctx } = event.detail;
  const source = ctx.sourceElement;
  const body = String(ctx.request.body);
  const isRepeat = lastBodies.get(source) === body;
  if (!source.isConnected && (isRepeat || isPoll(ctx) || source.closest("#source"))) event.preventDefault();
  lastBodies.set(source, body);
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.response.raw.ok || isCardResponse(ctx)) {
    // A successful poll does not clear the error of a user's action.
    if (!isPoll(ctx) || isPollError) errorNotice.hidden = true;
  } else {
    event.preventDefault();
    showRequestError(ctx, hasContentType(ctx, "text/plain") ? ctx.text : undefined);
  }
});

document.addEventListener("htmx:error", ({ detail: { ctx } }) => ctx && showRequestError(ctx));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") errorNotice.hidden = true;
  if (event.key !== "Enter") return;
  // The Enter that confirms an IME conversion must not submit a form.
  if (event.isComposing || event.keyCode === 229) {
    if (event.target.matches("input")) event.preventDefault();
  } else if ("submitOnEnter" in event.target.dataset && !event.shiftKey) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});
