import * as vscode from 'vscode';
import { describeError } from '../../system/errors';
import type { Project } from './project';
import type { Projects } from './projects';

/** Read-only documents whose address says how to make them again, so that their tabs survive a reload. For that, package.json names each scheme as an activation event. */
export class VirtualFiles<Source extends object> {
  constructor(
    private readonly scheme: string,
    private readonly render: (project: Project, source: Source) => string | Promise<string>,
  ) {}

  /** `path` gives the tab its name and language. */
  uri(project: Project, path: string, source: Source): vscode.Uri {
    const query = JSON.stringify({ project: project.key, ...source });
    return vscode.Uri.file(project.view.absolute(path)).with({ scheme: this.scheme, query });
  }

  sourceOf(uri: vscode.Uri): (Source & { project: string }) | undefined {
    return uri.scheme === this.scheme ? (JSON.parse(uri.query) as Source & { project: string }) : undefined;
  }

  provide(projects: Projects, onDidChange?: vscode.Event<vscode.Uri>): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(this.scheme, {
      onDidChange,
      provideTextDocumentContent: async (uri) => {
        try {
          const source = this.sourceOf(uri)!;
          const project = projects.byKey(source.project);
          return project ? await this.render(project, source) : 'That project is no longer open.';
        } catch (error) {
          return describeError(error);
        }
      },
    });
  }
}
