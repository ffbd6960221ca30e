import pytest


@pytest.fixture
def semcor_text():
    return """\
<contextfile concordance=brown>
<context filename=br-x01 paras=yes>
<p pnum=1>
<s snum=1>
<punc>``</punc>
<wf cmd=done rdf=group pos=NNP lemma=group wnsn=1 lexsn=1:03:00:: pn=group>Tin_Cup_Club</wf>
<wf cmd=done pos=VBZ ot=notag>has</wf>
<wf cmd=done pos=VB lemma=give_up wnsn=3 lexsn=2:41:00::>given_up</wf>
<wf cmd=done sep="-" pos=NN lemma=bank wnsn=2;9 lexsn=1:14:00::;1:06:00::>banks</wf>
<punc>''</punc>
</s>
<s snum=2>
<wf cmd=tag pos=NN>Cheese</wf>
<wf cmd=done pos=VB lemma=be wnsn=1 lexsn=2:42:03::>is</wf>
<wf cmd=done pos=JJ lemma=great wnsn=0 lexsn=5:00:00:nonesuch:02>great</wf>
<wf cmd=done pos=JJ lemma=recent wnsn=2 lexsn=5:00:00:new(a):00>recent</wf>
</s>
</p>
</context>
</contextfile>
"""
