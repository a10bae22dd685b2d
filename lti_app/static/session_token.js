// Without cookies the page holds the session, and sends it with every request. See web/sessions.py.
const token = document.querySelector("meta[name=anaume-session]")?.content;
export const sessionHeaders = token ? { "Anaume-Session": token } : {};

function addSessionToForm(form, href, method) {
  const url = new URL(href, location.href);
  url.searchParams.set("carried", method);
  Object.assign(form, { method: "post", action: url });
  if (!form.elements.anaume_session) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "anaume_session", value: token }));
  }
  return form;
}

const navigateTo = (href) => addSessionToForm(document.body.appendChild(document.createElement("form")), href, "get").submit();
const isSameOrigin = (href) => new URL(href, location.href).origin === location.origin;

if (token) {
  document.addEventListener("htmx:config:request", ({ detail }) => Object.assign(detail.ctx.request.headers, sessionHeaders));

  addEventListener("htmx:after:request", (event) => {
    const redirectUrl = event.detail.ctx.hx.redirect;
    if (!redirectUrl) return;
    event.preventDefault();
    navigateTo(redirectUrl);
  });

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.defaultPrevented || !isSameOrigin(link.href) || link.getAttribute("href").startsWith("#")) return;
    event.preventDefault();
    navigateTo(link.href);
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || !isSameOrigin(form.action)) return;
    if (form.method === "post") return addSessionToForm(form, form.action, "post");
    event.preventDefault();
    navigateTo(`?${new URLSearchParams(new FormData(form))}`);
  });
}
