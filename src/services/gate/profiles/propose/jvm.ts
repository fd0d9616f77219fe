// Both work offline, because the sandbox has no network and cannot write to the user's caches.
import type { ProjectFolder, ProposedCheck } from './project-folder';

/** Gradle cannot start with a read-only home, and a writable `~/.gradle` would let an agent plant code there. */
const GRADLE_HOME = '.gradle/user-home';

export function proposeForMaven(project: ProjectFolder): ProposedCheck[] {
  if (!project.names.includes('pom.xml')) return [];
  const maven = wrapper(project, 'mvnw', '.cmd') ?? 'mvn';
  return [
    {
      id: 'maven-test',
      title: 'Maven tests',
      command: [maven, '--offline', '--batch-mode', '--fail-at-end', 'test'],
      report: { format: 'junit', path: '**/target/surefire-reports/*.xml' },
    },
  ];
}

export function proposeForGradle(project: ProjectFolder): ProposedCheck[] {
  if (!project.names.some((name) => /^(build|settings)\.gradle(\.kts)?$/.test(name))) return [];
  const gradle = wrapper(project, 'gradlew', '.bat') ?? 'gradle';
  const options = ['--offline', '--no-daemon', '--gradle-user-home', GRADLE_HOME, '--continue'];
  // Gradle would skip a test task that is up to date or cached, and leave its reports stale.
  const freshTests = ['--no-build-cache', 'cleanTest', 'test'];
  return [
    {
      id: 'gradle-test',
      title: 'Gradle tests',
      command: [gradle, ...options, ...freshTests],
      report: { format: 'junit', path: '**/build/test-results/**/*.xml' },
    },
  ];
}

function wrapper({ names }: ProjectFolder, name: string, windowsExtension: string): string | undefined {
  const file = process.platform === 'win32' ? name + windowsExtension : name;
  return names.includes(file) ? `./${file}` : undefined;
}
