// The Operators view, with its progress bar and the context keys that its menus depend on.
import * as vscode from 'vscode';
import type { Baselines } from '../changes/baselines';
import { isChecking } from '../checks/check-state';
import { debounce } from '../debounce';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import type { WatchedModels } from '../models/watched-models';
import { childrenOf, libraryNodes, modelNodes, updateInPlace } from './nodes';
import type { Node } from './nodes';
import type { LibraryStore } from './library-store';
import { markdownOf } from './tooltip';

export const viewId = 'opvet.operators';

const restMillisecondsPerLibrary = 8;

export interface View {
  tree: vscode.TreeView<Node>;
  reveal(file: string): Promise<void>;
  dispose(): void;
}

const colors = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
  passed: 'testing.iconPassed',
  added: 'charts.green',
  changed: 'charts.blue',
};

export function createView(store: LibraryStore, models: WatchedModels, baselines: Baselines): View {
  const changes = new vscode.EventEmitter<Node[] | undefined>();
  const currentNodes = () => [
    ...modelNodes(models.entries(), shortPath),
    ...libraryNodes(
      store.entries().map((entry) => ({ ...entry, compared: baselines.changesOf(entry.path) })),
      shortPath,
    ),
  ];
  let roots = currentNodes();

  // VS Code asks again for every open row, so a large tree that keeps changing is redrawn less often.
  let waiting: NodeJS.Timeout | undefined;
  let nextRedraw = 0;

  function redrawNow(): void {
    clearTimeout(waiting);
    waiting = undefined;
    nextRedraw = performance.now() + store.entries().length * restMillisecondsPerLibrary;
    const latest = currentNodes();
    // While the whole tree is redrawn, a click on a row's button comes without its row.
    const updated = updateInPlace(roots, latest);
    if (!updated) roots = latest;
    if (updated?.length !== 0) changes.fire(updated);
  }

  function redraw(): void {
    waiting ??= setTimeout(redrawNow, Math.max(0, nextRedraw - performance.now()));
  }

  const tree = vscode.window.createTreeView<Node>(viewId, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getChildren: (node) => (node ? childrenOf(node) : roots),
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
  const setContext = contextSetter();
  const onModels = models.onDidChange(redraw);
  const onBaselines = baselines.onDidChange(redraw);
  // Hundreds of libraries may change at once, and each context key is a message to the window.
  const status = debounce(0, () => {
    const entries = store.entries();
    const loading = entries.some((entry) => entry.loading);
    showProgress(loading || entries.some(isChecking));
    setContext('opvet.loading', loading);
    // As the explorer spells them, with a drive letter in lower case.
    setContext(
      'opvet.followed',
      store.followedPaths().map((file) => vscode.Uri.file(file).fsPath),
    );
  });
  const onLibraries = store.onDidChange(() => {
    redraw();
    status.schedule();
  });

  return {
    tree,
    async reveal(file) {
      if (waiting) redrawNow();
      const node = roots.find((each) => each.file === file);
      if (node) await tree.reveal(node, { expand: true });
    },
    dispose() {
      clearTimeout(waiting);
      showProgress(false);
      vscode.Disposable.from(status, onModels, onBaselines, onLibraries, tree, changes).dispose();
    },
  };
}

function itemOf({ id, row }: Node): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const { label, description, icon, tone, click, children = [], collapsed } = row;
  const state = children.length === 0 ? None : collapsed ? Collapsed : Expanded;
  return Object.assign(new vscode.TreeItem(inertLine(label) || ' ', state), {
    id,
    description: description && inertLine(description),
    iconPath: icon && new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(colors[tone])),
    contextValue: 'state' in row ? `library.${row.state}` : row.menu,
    command: click && { title: 'Open', command: click.command, arguments: [click.argument] },
  });
}

/** Sets a context key, unless it already has that value. */
function contextSetter(): (key: string, value: unknown) => void {
  const known = new Map<string, string>();
  return (key, value) => {
    const text = JSON.stringify(value);
    if (known.get(key) !== text) void vscode.commands.executeCommand('setContext', key, value);
    known.set(key, text);
  };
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
