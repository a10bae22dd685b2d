// A launch inside a frame must prove later that it began here: by a cookie, else by the LMS's storage, else in a new tab.
const STORAGE_TIMEOUT_MS = 2000;

const { step, cookieName, proof, nextUrl, storageTarget, storageOrigin, hintTtlSeconds } = document.getElementById("handshake").dataset;

function sendStorageRequest(subject, fields) {
  if (!storageTarget || parent === window) return null;
  let target = parent;
  let origin = "*"; // only the LMS may frame this page
  try {
    if (storageTarget !== "_parent" && parent.frames[storageTarget]) {
      target = parent.frames[storageTarget];
      origin = storageOrigin;
    }
  } catch {
    // Canvas's rich-text editor has no such frame.
  }
  const messageId = `${subject} ${cookieName}`;
  return new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => {
      if (source === target && data?.subject === `${subject}.response` && data.message_id === messageId) resolve(data.error ? null : data);
    });
    target.postMessage({ subject, message_id: messageId, key: cookieName, ...fields }, origin);
    setTimeout(() => resolve(null), STORAGE_TIMEOUT_MS); // Canvas's apps never reply
  });
}

function hasCookie() {
  try {
    return document.cookie.includes(cookieName);
  } catch {
    return false; // some browsers forbid even reading
  }
}

function showNewTabLink() {
  document.getElementById("new-tab").hidden = false;
  document.getElementById("opening").hidden = true;
}

// The link repeats the LMS's message hint, which works once and, in Canvas, only for `hintTtlSeconds`.
const expiresAt = hintTtlSeconds ? Date.now() + 1000 * Number(hintTtlSeconds) : Infinity;
document.getElementById("new-tab-link")?.addEventListener("click", (event) => {
  if (Date.now() > expiresAt) event.preventDefault();
  event.currentTarget.hidden = true;
  document.getElementById("reload-notice").hidden = false;
});

if (step === "store") {
  if (hasCookie() || (await sendStorageRequest("lti.put_data", { value: proof }))) location.replace(nextUrl);
  else showNewTabLink();
} else if (step === "fetch") {
  // An empty proof is submitted too, so that the server records the failure.
  document.forms.launch.proof.value = (await sendStorageRequest("lti.get_data"))?.value ?? "";
  document.forms.launch.submit();
}
