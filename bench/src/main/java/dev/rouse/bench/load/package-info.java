/** Senders, a recipient, and the ledger that holds one against the other. */
@NullMarked
package dev.rouse.bench.load;

import org.jspecify.annotations.NullMarked;
