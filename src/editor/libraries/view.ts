// The Operators view, with its progress bar and the context keys that its menus depend on.
import path from 'node:path';
import * as vscode from 'vscode';
import { isChecking } from '../checks/checkup';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import type { Entry } from './entry';
import { libraryRow } from './rows';
import type { LibraryRow, Row } from './rows';
import type { Shelf } from './shelf';
import { markdownOf } from './tooltip';

export const viewId = 'opvet.operators';

/** A row under the id by which VS Code keeps its expansion and selection across refreshes. */
export interface Node {
  id: string;
  row: Row | LibraryRow;
  parent?: Node;
}

export interface View {
  tree: vscode.TreeView<Node>;
  reveal(library: string): Promise<void>;
  dispose(): void;
}

const colors = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
  passed: 'testing.iconPassed',
};

export function createView(shelf: Shelf): View {
  const changes = new vscode.EventEmitter<undefined>();
  let roots: Node[] | undefined;
  const libraryNodes = () => (roots ??= nodesOf(shelf.entries()));

  const tree = vscode.window.createTreeView<Node>(viewId, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getChildren: (node) => (node ? childrenOf(node) : libraryNodes()),
      getParent: (node) => node.parent,
      getTreeItem: itemOf,
      resolveTreeItem(item, { row }) {
        const tooltip = row.tooltip ?? { paragraphs: [row.label] };
        item.tooltip = new vscode.MarkdownString(markdownOf(tooltip));
        return item;
      },
    },
  });

  const showProgress = progressBar();
  const subscription = shelf.onDidChange(() => {
    roots = undefined;
    changes.fire(undefined);
    const loading = shelf.entries().some((entry) => entry.loading);
    showProgress(loading || shelf.entries().some(isChecking));
    void vscode.commands.executeCommand('setContext', 'opvet.loading', loading);
    void vscode.commands.executeCommand('setContext', 'opvet.followed', shelf.followedPaths());
  });

  return {
    tree,
    async reveal(library) {
      const node = libraryNodes().find(({ row }) => 'library' in row && row.library === library);
      if (node) await tree.reveal(node, { expand: true });
    },
    dispose() {
      showProgress(false);
      vscode.Disposable.from(subscription, tree, changes).dispose();
    },
  };
}

function nodesOf(entries: Entry[]): Node[] {
  const names = entries.map((entry) => path.basename(entry.path));
  return entries
    .map((entry) => {
      const name = path.basename(entry.path);
      const ambiguous = names.indexOf(name) !== names.lastIndexOf(name);
      const row = libraryRow(entry, shortPath(entry.path), ambiguous);
      // A new id opens the row afresh when a library goes from offered to loaded or to failed.
      const status = entry.inspection?.library.status ?? 'unread';
      return { id: JSON.stringify([entry.path, status, row.collapsed]), row };
    })
    .sort((a, b) => a.row.label.localeCompare(b.row.label) || a.id.localeCompare(b.id));
}

function childrenOf(parent: Node): Node[] {
  const seen = new Map<string, number>();
  return (parent.row.children ?? []).map((row) => {
    // Overloads share a label.
    const repeat = seen.get(row.label) ?? 0;
    seen.set(row.label, repeat + 1);
    return { id: parent.id + JSON.stringify([row.label, repeat]), row, parent };
  });
}

function itemOf({ id, row }: Node): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const { label, description, icon, tone, click, children = [], collapsed } = row;
  const state = children.length === 0 ? None : collapsed ? Collapsed : Expanded;
  return Object.assign(new vscode.TreeItem(inertLine(label) || ' ', state), {
    id,
    description: description && inertLine(description),
    iconPath: icon && new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(colors[tone])),
    contextValue: 'state' in row ? `library.${row.state}` : undefined,
    command: click && { title: 'Open', command: click.command, arguments: [click.argument] },
  });
}

/** A switch for the bar at the top of the view. */
function progressBar(): (shown: boolean) => void {
  let finish: (() => void) | undefined;
  return (shown) => {
    if (shown && !finish) {
      const finished = new Promise<void>((resolve) => (finish = resolve));
      void vscode.window.withProgress({ location: { viewId } }, () => finished);
    } else if (!shown) {
      finish?.();
      finish = undefined;
    }
  };
}
