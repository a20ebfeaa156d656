// This script posts the token that follows "#" in a link, and takes it out of the address bar.
function postToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  const form = document.getElementById("sign-in");
  form.elements.link.value = token;
  form.submit();
}

addEventListener("hashchange", postToken); // A link that is opened on this page does not reload it.
postToken();
