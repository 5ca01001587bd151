// The feed and an order's history, as the shop reads them.

/** The reply to one request for the feed. */
export function askFeed(server, query = {}) {
  return server.admin.get(`/v1/events?${new URLSearchParams(query)}`);
}

/** Reads the feed until it has caught up, and gives {events, next}. */
export async function readFeed(server, { after = "", ...query } = {}) {
  const events = [];
  for (;;) {
    const page = await server.admin.read(`/v1/events?${new URLSearchParams({ ...query, after })}`);
    if (page.events.length === 0) return { events, next: page.next };
    events.push(...page.events);
    after = page.next;
  }
}

export async function history(server, order) {
  return (await server.admin.read(`/v1/orders/${order.id}/events`)).events;
}

export async function historyTypes(server, order) {
  return (await history(server, order)).map((event) => event.type);
}
