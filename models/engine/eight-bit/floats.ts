// Writes a graph's float32 nodes again, on top of images that have been replaced.
import type { Graph, Node } from '../graph.ts';
import { NCHW, NHWC } from '../layout.ts';
import type { Results } from '../trace.ts';

interface Floats {
  /** From now on, the traced image `name` is this one, whose channels are last. */
  replace(name: string, image: string): void;
  asTraced(name: string): string;
  channelsLast(name: string): string;
}

export function rerouted(graph: Graph, results: Results): Floats {
  const traced = graph.leadingTo(Object.values(results).map(({ name }) => name));
  const nodes = new Map(traced.map((node) => [node.output, node]));
  const [first, last] = [new Map<string, string>(), new Map<string, string | undefined>()];
  const again = ({ opType, input, attributes }: Node, form: (name: string) => string): string =>
    graph.node(opType, input.map(form), attributes);

  /** The sums and ReLUs between two convolutions keep the channels last, which saves transposing there and back. */
  function following(name: string): string | undefined {
    const node = nodes.get(name);
    if (node && !last.has(name)) {
      const follows =
        ['Add', 'Relu'].includes(node.opType) &&
        node.input.some(following) &&
        // A constant may have fewer axes.
        !node.input.some((input) => graph.isFixed(input));
      last.set(name, follows ? again(node, channelsLast) : undefined);
    }
    return last.get(name);
  }

  const channelsLast = (name: string): string =>
    following(name) ?? graph.node('Transpose', [asTraced(name)], { perm: NHWC });

  function asTraced(name: string): string {
    const [node, image] = [nodes.get(name), following(name)];
    if (image) return graph.node('Transpose', [image], { perm: NCHW });
    if (node && !first.has(name)) first.set(name, again(node, asTraced));
    return first.get(name) ?? name;
  }

  return { replace: (name, image) => void last.set(name, image), asTraced, channelsLast };
}
