// This part is inside the page, so it runs while the rest is still on its way.
{
  const [GIVE_UP_AFTER_MS, ASK_EVERY_MS] = [20_000, 2000];
  const { lang } = document.documentElement;
  // The handshake and the script then share a round trip.
  window.firstSocket = new WebSocket(`${document.baseURI.replace("http", "ws")}ws?lang=${lang}`);

  // A language that was asked for and found is remembered. It leaves the address, which someone may pass on.
  const address = new URL(location.href);
  if (address.searchParams.has("lang")) {
    if (address.searchParams.get("lang")?.toLowerCase().split(/[-_]/)[0] === lang)
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only on https
      document.cookie = `lang=${lang}; Path=${new URL(document.baseURI).pathname}; Max-Age=31536000; SameSite=Lax`;
    const fields = address.search.slice(1).split("&");
    address.search = fields.filter((field) => field.split("=")[0] !== "lang").join("&");
    history.replaceState(history.state, "", address);
  }

  // A link that breaks before the script has come must not leave the page waiting for ever.
  const reloadWhenReachable = () => {
    const loading = document.querySelector(".loading");
    if (!loading) return;
    loading.textContent = document.getElementById("broken")?.textContent ?? "";
    fetch(".", { method: "HEAD", cache: "no-store" }).then(
      ({ ok }) => ok && loading.isConnected && location.reload(),
      () => {},
    );
    setTimeout(reloadWhenReachable, ASK_EVERY_MS);
  };
  addEventListener(
    "error",
    ({ target }) => target instanceof HTMLScriptElement && setTimeout(reloadWhenReachable, ASK_EVERY_MS),
    true,
  );
  setTimeout(reloadWhenReachable, GIVE_UP_AFTER_MS);
}
