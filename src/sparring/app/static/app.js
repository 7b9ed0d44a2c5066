"use strict";
// Keeps the page up to date, and sends its forms. The server writes all of its HTML.
(() => {
  const app = document.getElementById("app"), notice = document.getElementById("notice");
  const REST = 400, NOTICE_TIME = 8000;
  let news, noticeTimer, latest = 0, isRefreshing = false, told = app.dataset.count;

  // Changes only what differs, so that typing, scrolling and open lists are left as they are.
  function morph(old, fresh) {
    if (old.isEqualNode(fresh) || (old.dataset?.src && old.dataset.src === fresh.dataset?.src)) return;
    if (old.nodeName !== fresh.nodeName || !old.attributes) return old.replaceWith(fresh);
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
      fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
    }
    const olds = [...old.childNodes], freshes = [...fresh.childNodes];
    freshes.forEach((child, at) => (olds[at] ? morph(olds[at], child) : old.append(child)));
    olds.slice(freshes.length).forEach((child) => child.remove());
  }

  function announce(from) {
    if (!from.textContent) return;
    [notice.textContent, notice.className] = [from.textContent, from.className];
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_TIME);
  }

  async function load(headers = {}) {
    const number = ++latest;
    const text = await (await fetch(location.href, { headers })).text();
    const page = new DOMParser().parseFromString(text, "text/html");
    announce(page.getElementById("notice"));
    if (number !== latest) return;
    document.title = page.title;
    morph(app, page.getElementById("app"));
    document.getElementById("replays").replaceWith(page.getElementById("replays"));
  }

  async function refresh() {
    if (isRefreshing) return;
    isRefreshing = true;
    while (Number(told) > Number(app.dataset.count) && news) {
      if (!document.querySelector("dialog[open]")) await load({ "x-refresh": "1" }).catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, REST));
    }
    isRefreshing = false;
  }

  function showClosed() {
    news?.close();
    news = null;
    app.hidden = true;
    document.getElementById("closed").hidden = false;
  }

  // A hidden tab costs nothing, and leaves the browser's few connections to the others.
  function listen() {
    news?.close();
    news = document.hidden || app.hidden ? null : new EventSource("news");
    if (!news) return;
    news.onmessage = (event) => ((told = event.data), refresh());
    news.onerror = () => fetch("app.js", { cache: "no-store" }).catch(() => news && showClosed());
  }

  async function act(address, body, headers) {
    const reply = await fetch(address, { method: "POST", body, headers }).catch(() => null);
    if (!reply || reply.status === 204) return showClosed();
    const next = await reply.text();
    next ? location.assign(next) : await load();
  }

  function filter(form) {
    const fields = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(fields)}`);
    load();
  }

  function adopt(file) {
    if (!file) return;
    act(`adopt?${new URLSearchParams({ name: file.name })}`, file, { "content-type": "application/octet-stream" });
  }

  app.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.method === "post") act(form.getAttribute("action"), new URLSearchParams(new FormData(form)));
  });
  app.addEventListener("input", ({ target }) => {
    if (target.form?.matches(".filters")) filter(target.form);
    if (target.id === "adopt") adopt(target.files[0]), (target.value = "");
  });
  app.addEventListener("click", ({ target }) => {
    const frame = target.closest("[data-seek]")?.dataset.seek;
    if (frame) app.querySelector("clip-player").seek(Number(frame), true);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => (event.preventDefault(), adopt(event.dataTransfer.files[0])));
  document.addEventListener("visibilitychange", listen);
  window.addEventListener("pagehide", () => (news?.close(), (news = null)));
  window.addEventListener("pageshow", listen);
  notice.onclick = () => (notice.textContent = "");
  announce(notice);
})();
