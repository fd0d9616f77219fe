import { parseXml, XmlElement } from '@rgrove/parse-xml';
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServiceSpec } from '../../../../src/services/automation/os-service/service-manager';
import { UserServices } from '../../../../src/services/automation/os-service/user-services';
import { createServiceManager } from '../../../support/service-manager';
import { tempDir } from '../../../support/temp';

const ODD = `a b'c <&> $HOME %h \\ ; 项目`;

function systemOn(platform: NodeJS.Platform) {
  const [userHome, stub] = [tempDir(), createServiceManager()];
  const spec: ServiceSpec = {
    ...{ id: 'example', description: 'An example', folder: userHome, log: join(userHome, 'example.log') },
    command: [process.execPath, ODD],
    env: { PLACE: ODD },
  };
  const services = new UserServices({ env: stub.env, userHome, folder: join(userHome, 'ours'), platform });
  return { services, spec, stub };
}

function textsOf(element: XmlElement, name: string): string[] {
  const children = element.children.filter((child) => child instanceof XmlElement);
  return children.flatMap((child) => (child.name === name ? child.text : textsOf(child, name)));
}

describe('service files', () => {
  it('escape special characters for systemd', () => {
    const { services, spec } = systemOn('linux');
    const lines = services.render({ ...spec, command: ['/opt/"x"', ODD] })[0]!.text.split('\n');
    const start = String.raw`ExecStart="/bin/sh" "-c" "exec \"$$@\"" "sh" "/opt/\"x\"" "a b'c <&> $$HOME %%h \\ ; 项目"`;
    assert.ok(lines.includes(start));
    assert.ok(lines.includes(String.raw`Environment="PLACE=a b'c <&> $HOME %%h \\ ; 项目"`));
    assert.throws(() => services.render({ ...spec, folder: '/a\nExecStartPre=/x' }), /control character/);
    assert.throws(() => services.render({ ...spec, id: '../x' }), /cannot be the name/);
  });

  it('escape special characters for launchd', () => {
    const { services, spec } = systemOn('darwin');
    const strings = textsOf(parseXml(services.render(spec)[0]!.text).root!, 'string');
    assert.deepEqual(strings, ['example', process.execPath, ODD, ODD, spec.folder, spec.log, spec.log]);
  });

  it('escape special characters for the Task Scheduler', async () => {
    const { services, spec } = systemOn('win32');
    const task = await services.install(spec, { load: false });
    const script = services.render(spec)[1]!;
    const [args] = textsOf(parseXml(readFileSync(task, 'utf16le')).root!, 'Arguments');
    assert.ok(args!.endsWith(`"${script.path}"`));
    assert.ok(script.text.includes(`\r\nset "PLACE=a b'c <&> $HOME %%h \\ ; 项目"\r\n`));
    assert.throws(() => services.render({ ...spec, command: ['x', 'a"&b'] }), /quotation mark/);
  });

  for (const platform of ['linux', 'darwin'] as const) {
    it(`are installed, found stale, protected once edited, and removed on ${platform}`, async () => {
      const { services, spec, stub } = systemOn(platform);
      const file = await services.install(spec);
      assert.match(
        stub.calls().at(-1)!,
        /^(--user restart example.service|bootstrap gui\/\d+ .*example.plist)$/,
      );
      const current = await services.status(spec.id, spec);
      assert.deepEqual([current.state, current.stale], ['running', []]);
      const { stale } = await services.status(spec.id, {
        ...spec,
        command: ['other'],
        env: { PATH: '/bin' },
      });
      assert.match(stale.join('\n'), /^It runs .*, and not other\.\nPLACE is .* there, and not set here\.$/);

      appendFileSync(file, '\n');
      await assert.rejects(services.install(spec), /Add --force/);
      stub.refuse('No bus.');
      await assert.rejects(services.install(spec, { force: true }), /did not start.*No bus/);
      assert.match((await services.uninstall(spec.id)).warning!, /No bus/);
      assert.ok(!existsSync(file));
    });
  }
});
