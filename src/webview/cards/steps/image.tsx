import type { VNode } from 'preact';
import type { ImageItem } from '../../../shared/transcript';
import { useChat } from '../../host/chat-context';
import { LinkButton } from '../../controls/buttons';
import { fileMenu } from '../../controls/file-menu';
import './image.css';
import { StepCard, type StepProps } from './step-card';

export function GeneratedImage({ id, item }: StepProps<ImageItem>): VNode {
  return item.dataUrl || item.path ? <Figure item={item} /> : <StepCard id={id} item={item} />;
}

export function ViewedImage({ id, item }: StepProps<ImageItem>): VNode {
  return (
    <StepCard id={id} item={item}>
      {(item.dataUrl || item.path) && <Figure item={item} />}
    </StepCard>
  );
}

function Figure({ item: { dataUrl, path, caption } }: { readonly item: ImageItem }): VNode {
  const { request } = useChat();
  return (
    <figure class="figure" {...(path && fileMenu(path))}>
      {dataUrl && <img src={dataUrl} alt={caption || 'Image'} />}
      <figcaption class="step-caption">
        {caption}{' '}
        {path && (
          <LinkButton title={path} onClick={() => request({ type: 'openFile', path })}>
            Open image
          </LinkButton>
        )}
      </figcaption>
    </figure>
  );
}
