// Runs in the sandbox, which has no network. Becomes the page that the editor sends, and answers
// that page's requests for the sale's state.

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  window.fetch = async () => new Response(JSON.stringify({ ...data.state, now: new Date() }));
  document.open();
  document.write(data.html);
  document.close();
});
