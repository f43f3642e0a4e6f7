/** What every suite shares: its options, the workloads, taking a measurement and printing tables. */
@NullMarked
package dev.rouse.bench.measure;

import org.jspecify.annotations.NullMarked;
