// The page that says no lets the owner approve a path that is outside the folder.

document.getElementById("approve")?.addEventListener("click", async (event) => {
  const body = JSON.stringify({ path: event.currentTarget.dataset.path });
  await fetch("/approve", { method: "POST", body });
  location.reload();
});
