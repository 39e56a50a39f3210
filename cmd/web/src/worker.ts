// The service worker keeps nothing. It only tells an installed app what to do when its server is not running.

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const advice = 'git docmancer is not running.\n\nRun "git docmancer web" in a terminal, and open the link that it prints.';

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  if (request.mode === "navigate") {
    (event as FetchEvent).respondWith(fetch(request).catch(() => new Response(advice, { status: 503 })));
  }
});
