/* outage.h - measures a time in which no node served, and extends the holds that it would cost.
 *
 * An outage runs from the last sign of service to this node's return. The extension is a fact, so
 * it outlasts a second outage, and binds the nodes that come back later. */
#pragma once

#include "office/catalog.h"
#include "office/turn.h"

/* Zeroed, it has seen no sign of service. */
struct outage {
    int64_t turn_ms;  /* This node's last turn that ended well. */
    int64_t entry_ms; /* The last entry that any node wrote in service. */

    int64_t heartbeat_ms; /* When one is due, */
    uint64_t next_entry;  /* as long as this is the number of the journal's next entry. */
};

/* Call it for each entry that is read or written. */
void outage_note_entry(struct outage *outage, const struct journal_entry *entry,
                       const struct rule_context *context);

/* Whether there may be holds that have yet to be extended. */
bool outage_is_pending(const struct outage *outage, const struct catalog *catalog,
                       const struct rule_context *context);

/* Extends the holds of a bounded number of sales. While it is false, no hold may expire. */
bool outage_extend_holds(const struct outage *outage, struct turn *turn);

/* Records that an outage of unknown length is pending. */
void outage_record_unknown(struct catalog *catalog, const struct rule_context *context);

/* Records a sign of service if the journal has been silent for so long that a node which started
 * now would extend some hold. */
void outage_record_heartbeat(struct outage *outage, struct turn *turn);
