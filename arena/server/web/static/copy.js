// This script makes a button that is marked `data-copy` copy the link that it names by id.
addEventListener("click", async ({ target: button }) => {
  const link = document.getElementById(button.dataset?.copy ?? "");
  if (!link) return;
  getSelection().selectAllChildren(link);
  // A page that came over plain HTTP has no `navigator.clipboard`.
  const isCopied = await (navigator.clipboard?.writeText(link.textContent) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand("copy"),
  );
  button.textContent = isCopied ? "Copied" : "Copy it by hand";
});
