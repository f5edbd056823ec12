// Whether cells live under B3/S23. Other rules get generated gates in place of this call.

fn life(pair: PairSum, third: Sum, cells: vec4u) -> vec4u {
    if FUSES_GATES {
        // Four gates of three inputs. WGSL has only two-input operators, and whether the driver
        // fuses each line into one instruction depends on how it is written, here and in `sums.wgsl`.
        // Simpler forms of the same gates cost up to 40% more on NVIDIA's driver.
        let g = (third.low ^ pair.ones) | (cells & third.low);
        let h = ~(pair.fours ^ ((third.high ^ pair.twos) | (third.high & pair.fours)));
        let k = ((h | g) ^ pair.fours) & ~(h & g);
        return (g | (cells & k)) & k;
    }
    // These are the fewest two-input gates that we know. The CPU engine has the same ones, in
    // `src/engine/cpu/life.rs`.
    let any_ones = pair.ones | third.low;
    let parity = any_ones ^ pair.twos;
    let odd_or_alive = (pair.ones ^ third.low) | cells;
    return ~(parity ^ third.high) & odd_or_alive & ((any_ones & parity) ^ pair.mixed_twos);
}
