// One thread notes that a submission has run. A board numbers its submissions, and the receipt moves on
// only from the number before. So once a submission has been lost, no later one gets its receipt.

@group(0) @binding(0) var<storage, read_write> receipt: u32;

@compute @workgroup_size(1)
fn main() {
    if receipt + 1u == batch.serial {
        receipt = batch.serial;
    }
}
