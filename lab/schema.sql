-- The strategies' tables, made afresh for each run. Those that use Redis keep the stock there.
DROP TABLE IF EXISTS stock, orders;

CREATE TABLE stock (
    item integer PRIMARY KEY,
    qty bigint NOT NULL,
    version bigint NOT NULL DEFAULT 0
);

CREATE TABLE orders (
    id bigserial PRIMARY KEY,
    item integer NOT NULL,
    buyer text NOT NULL,
    status text NOT NULL DEFAULT 'placed',
    expires_at timestamptz
);
