// The network's arithmetic. Addresses and strides are in bytes.

/** How many segments go through a layer together, so that each weight is loaded once for all of them. */
export const GROUP = 4;
/** Filters in a vector of 16-bit lanes. */
const FILTER_LANES = 8;
/** A response is at most 5 * 127, so this many add up within 16 bits. */
const SUM_RUN = 100;

/**
 * Runs `filters` filters over the tokens from `first` up to `end`, each with the four before it. `first` and `end`
 * point into a list of the tokens' rows; in a row, the filters start at `column` and their taps lie `tap` apart.
 * Writes each filter's greatest response to `features`, and after those each one's sum times `share`.
 */
export function pool(
  first: usize,
  end: usize,
  column: usize,
  tap: usize,
  filters: usize,
  share: f32,
  features: usize,
): void {
  const zero = i16x8.splat(0);
  for (let filter: usize = 0; filter < filters; filter += FILTER_LANES) {
    const current = column + filter;
    const previous = current + tap;
    const earlier = previous + tap;
    // What the tokens so far add to each of the next four responses.
    let fourth = v128.load8x8_s(load<usize>(first - 4) + earlier);
    let third = i16x8.add(fourth, v128.load8x8_s(load<usize>(first - 8) + earlier));
    let second = i16x8.add(third, v128.load8x8_s(load<usize>(first - 12) + earlier));
    let next = i16x8.add(
      i16x8.add(i16x8.sub(second, fourth), v128.load8x8_s(load<usize>(first - 16) + earlier)),
      v128.load8x8_s(load<usize>(first - 4) + previous),
    );
    let most = zero;
    let lowSum = zero;
    let highSum = zero;
    for (let at = first; at < end;) {
      let sum = zero;
      for (const stop = min(end, at + 4 * SUM_RUN); at < stop; at += 4) {
        const row = load<usize>(at);
        const response = i16x8.max_s(i16x8.add(next, v128.load8x8_s(row + current)), zero);
        most = i16x8.max_s(most, response);
        sum = i16x8.add(sum, response);
        const later = v128.load8x8_s(row + earlier);
        next = i16x8.add(second, v128.load8x8_s(row + previous));
        second = i16x8.add(third, later);
        third = i16x8.add(fourth, later);
        fourth = later;
      }
      lowSum = i32x4.add(lowSum, i32x4.extend_low_i16x8_u(sum));
      highSum = i32x4.add(highSum, i32x4.extend_high_i16x8_u(sum));
    }
    const maxima = features + 4 * filter;
    const means = maxima + 4 * filters;
    v128.store(maxima, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(most)));
    v128.store(maxima, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(most)), 16);
    v128.store(means, f32x4.mul(f32x4.convert_i32x4_s(lowSum), f32x4.splat(share)));
    v128.store(means, f32x4.mul(f32x4.convert_i32x4_s(highSum), f32x4.splat(share)), 16);
  }
}

/**
 * Applies a rectified layer to a group of inputs that lie `stride` apart, and writes the results end to end.
 * The layer is a matrix with a row of `width` floats for each of `inputs`, and then a row of biases.
 */
export function applyLayer(
  layer: usize,
  inputs: usize,
  width: usize,
  input: usize,
  stride: usize,
  output: usize,
): void {
  const row = width * 4;
  const zero = f32x4.splat(0);
  // Eight outputs of four inputs stay in registers.
  for (let column: usize = 0; column < row; column += 32) {
    const biases = layer + inputs * row + column;
    let lowA = v128.load(biases);
    let highA = v128.load(biases, 16);
    let lowB = lowA;
    let highB = highA;
    let lowC = lowA;
    let highC = highA;
    let lowD = lowA;
    let highD = highA;
    for (let weights = layer + column, at = input; weights < biases; weights += row, at += 4) {
      const low = v128.load(weights);
      const high = v128.load(weights, 16);
      const a = v128.load32_splat(at);
      lowA = f32x4.add(lowA, f32x4.mul(a, low));
      highA = f32x4.add(highA, f32x4.mul(a, high));
      const b = v128.load32_splat(at + stride);
      lowB = f32x4.add(lowB, f32x4.mul(b, low));
      highB = f32x4.add(highB, f32x4.mul(b, high));
      const c = v128.load32_splat(at + 2 * stride);
      lowC = f32x4.add(lowC, f32x4.mul(c, low));
      highC = f32x4.add(highC, f32x4.mul(c, high));
      const d = v128.load32_splat(at + 3 * stride);
      lowD = f32x4.add(lowD, f32x4.mul(d, low));
      highD = f32x4.add(highD, f32x4.mul(d, high));
    }
    const to = output + column;
    v128.store(to, f32x4.pmax(lowA, zero));
    v128.store(to, f32x4.pmax(highA, zero), 16);
    v128.store(to + row, f32x4.pmax(lowB, zero));
    v128.store(to + row, f32x4.pmax(highB, zero), 16);
    v128.store(to + 2 * row, f32x4.pmax(lowC, zero));
    v128.store(to + 2 * row, f32x4.pmax(highC, zero), 16);
    v128.store(to + 3 * row, f32x4.pmax(lowD, zero));
    v128.store(to + 3 * row, f32x4.pmax(highD, zero), 16);
  }
}

/** The dot product of two arrays of `width` floats. */
export function dot(a: usize, b: usize, width: usize): f32 {
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < width * 4; at += 16)
    sums = f32x4.add(sums, f32x4.mul(v128.load(a + at), v128.load(b + at)));
  return (
    f32x4.extract_lane(sums, 0) +
    f32x4.extract_lane(sums, 1) +
    f32x4.extract_lane(sums, 2) +
    f32x4.extract_lane(sums, 3)
  );
}
