/** Just enough HTTP/1.1 on loopback sockets to cost next to nothing. */
@NullMarked
package dev.rouse.bench.wire;

import org.jspecify.annotations.NullMarked;
