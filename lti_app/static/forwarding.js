// Submits the page's form. A page without a form asks the LMS to close its frame.
const CLOSE_DELAY_MS = 500;

const form = document.querySelector("form[data-auto-submit]");

// The LMS expects a deep linking response in its own frame, even if the picker had to open in a new tab.
function findOpenerDocument() {
  try {
    return "postsToLms" in form.dataset && opener?.document.getElementById("handshake") && opener.document;
  } catch {
    return null; // the opener is cross-origin
  }
}

if (form) {
  const openerDocument = findOpenerDocument();
  (openerDocument ? openerDocument.body.appendChild(openerDocument.importNode(form, true)) : form).submit();
  if (openerDocument) setTimeout(close, CLOSE_DELAY_MS);
} else {
  (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
}
