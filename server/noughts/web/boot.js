// This part is inside the page, so it runs while the rest is still on its way.
{
  const [GIVE_UP_AFTER_MS, ASK_EVERY_MS] = [20_000, 2000];
  // The handshake and the script then share a round trip.
  window.firstSocket = new WebSocket(`${document.baseURI.replace("http", "ws")}ws`);

  // A link that breaks before the script has come must not leave the page waiting for ever.
  const reloadWhenReachable = () => {
    const loading = document.querySelector(".loading");
    if (!loading) return;
    loading.textContent = "The connection broke while this page was loading. Trying again…";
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
