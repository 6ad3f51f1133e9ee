import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Scene,
  ShadowMaterial,
  Vector3,
  WebGLRenderer,
  type Texture,
} from 'three';

import type { Figure } from './figure';
import { Dress, loadTexture, ownMaterial } from './meshes';
import type { Orbit } from './orbit';
import type { Report } from './report';
import { colour } from './theme';

const sunDirection = new Vector3(0.35, 1, 0.5);

/** The lit meshes and their shadow: the only part of the page that needs WebGL. */
export class Stage {
  private readonly scene = new Scene();
  private readonly sun = new DirectionalLight(0xffffff, 1.5);
  private readonly lamp = new DirectionalLight(0xffffff, 1);
  private readonly floor = new Mesh(new PlaneGeometry().rotateX(-Math.PI / 2), new ShadowMaterial({ opacity: 0.2 }));
  private dresses: Dress[] = [];
  private textures: (Texture | null)[] = [];
  /** The second figure is a ghost that shows only where it sticks out. In a comparison the first is plain. */
  private readonly tints = [
    new MeshLambertMaterial(),
    new MeshLambertMaterial({
      transparent: true,
      opacity: 0.6,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 4,
    }),
  ];

  /** Nothing if the browser has no WebGL 2. */
  static open(canvas: HTMLCanvasElement): Stage | undefined {
    const context = canvas.getContext('webgl2', { alpha: true, antialias: true });
    return context === null ? undefined : new Stage(new WebGLRenderer({ canvas, context, alpha: true }));
  }

  private constructor(private readonly renderer: WebGLRenderer) {
    renderer.shadowMap.enabled = this.sun.castShadow = this.floor.receiveShadow = true;
    this.floor.material.depthWrite = false;
    this.sun.shadow.radius = 2;
    this.scene.add(new HemisphereLight(0xffffff, 0x60646c, 1.2), this.floor);
    for (const light of [this.sun, this.lamp]) this.scene.add(light, light.target);
  }

  /** Puts the report's model on the figures, in place of an earlier one. */
  async dress({ model, info }: Report, figures: Figure[]): Promise<void> {
    const textures = await Promise.all(model.info.images.map((bytes) => loadTexture(model, bytes)));
    for (const old of [...this.dresses, ...this.textures]) old?.dispose();
    this.textures = textures;
    this.dresses = figures.map(
      (figure, index) =>
        new Dress(model, figure, figures[info.wearer ?? 0], info.axisChanges ?? [], (primitive) =>
          info.figures.length > 1 || index > 0 ? this.tints[index] : ownMaterial(model, primitive, textures),
        ),
    );
    for (const mesh of this.dresses.flatMap((dress) => dress.meshes)) this.scene.add(mesh);
  }

  /** Of the first figure's meshes, which must have the first frame's pose. */
  bounds(): Box3 {
    const box = new Box3();
    this.dresses[0].follow(0);
    this.scene.updateMatrixWorld(true);
    for (const mesh of this.dresses[0].meshes) box.expandByObject(mesh, true);
    return box;
  }

  /** `frames` has one for each figure, or nothing for one that is hidden. */
  draw(frames: (number | undefined)[], orbit: Orbit): void {
    const { renderer, sun, lamp } = this;
    const { width, height, size, focus } = orbit;
    const [across, down] = [width, height].map((pixels) => Math.floor(pixels * Math.min(devicePixelRatio, 2)));
    if (renderer.domElement.width !== across || renderer.domElement.height !== down)
      renderer.setSize(across, down, false);
    this.dresses.forEach((dress, index) => {
      dress.follow(frames[index] ?? 0);
      this.tints[index].color.set(colour(`figure${index}`));
      for (const mesh of dress.meshes) mesh.visible = frames[index] !== undefined;
    });
    this.floor.position.set(focus.x, 0, focus.z);
    this.floor.scale.setScalar(4 * size);
    for (const light of [sun, lamp]) light.target.position.copy(focus);
    lamp.position.copy(orbit.camera.position);
    sun.position.copy(focus).addScaledVector(sunDirection, 3 * size);
    Object.assign(sun.shadow.camera, { left: -size, right: size, top: size, bottom: -size, near: size, far: 8 * size });
    sun.shadow.camera.updateProjectionMatrix();
    renderer.render(this.scene, orbit.camera);
  }
}
