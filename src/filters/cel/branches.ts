import type { ASTNode } from '@marcbachmann/cel-js';

interface Type {
  name: string;
}

/** What the library keeps on a node beyond its published type. */
type Node = ASTNode & { check(checker: { getType(name: string): Type }, node: ASTNode, context: unknown): Type };

/**
 * CEL wants both branches of `? :` to have one type, but a transform may well choose between two shapes of JSON. So each
 * branch is checked, and then counts as `dyn`. A boolean keeps its type, by which a test of null gives false.
 */
export function allowMixedBranches(tree: unknown): void {
  if (Array.isArray(tree)) return tree.forEach(allowMixedBranches);
  const node = tree as ASTNode | null;
  if (!node?.op || node.op === 'value') return;
  allowMixedBranches(node.args);
  if (node.op !== '?:') return;
  for (const branch of node.args.slice(1) as Node[]) {
    const check = branch.check.bind(branch);
    branch.check = (checker, ...rest) => {
      const type = check(checker, ...rest);
      return type.name === 'bool' ? type : checker.getType('dyn');
    };
  }
}
