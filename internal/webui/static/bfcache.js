// @ts-check

// The back/forward cache retains a page despite no-store, with any entered value and
// after the session is locked. Clear the page on navigation, and reload it on return.
addEventListener("pagehide", () => document.body.replaceChildren());
addEventListener("pageshow", (/** @type {PageTransitionEvent} */ event) => {
  if (event.persisted) location.replace(location.pathname);
});
