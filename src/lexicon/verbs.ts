import { groupsByWord } from "./words.js";

/** The kinds of thing that a call can do. */
export type Verb = "read" | "send" | "pay" | "share" | "create" | "update" | "delete" | "execute";
/** What a sentence can ask for. `visit` is to open an address, and `work` leaves the means to the agent. */
export type Intent = Verb | "visit" | "work";

/** Verbs that mean the same in a tool's name and in a sentence. */
const COMMON = {
  read: `read get list search find fetch view show describe look check retrieve browse inspect count scan
    summarize summarise analyze analyse calculate translate compare extract explain`,
  send: `send post reply respond forward publish tweet notify broadcast upload submit push tell dm announce
    export repost retweet`,
  pay: `pay transfer wire refund charge withdraw deposit buy purchase sell trade checkout donate book reserve
    remit`,
  share: "share invite grant authorize authorise",
  create: `create add insert append make schedule register save store remember generate draft compose place
    put copy subscribe attach`,
  update: `update write edit modify change set rename move replace reschedule reset rotate assign mark merge
    commit approve reject accept decline enable toggle apply configure adjust resolve close archive scale lock
    unlock turn escalate restore revert rollback advance sign reroute redirect promote activate switch extend
    renew upgrade downgrade freeze mute silence dismiss acknowledge hide disarm delegate fill type`,
  delete: `delete remove rm drop destroy erase purge wipe cancel terminate revoke truncate trash clear kill
    uninstall unsubscribe disable deactivate ban kick forget discard unlink stop suspend`,
  execute: "execute run eval invoke launch start restart reboot deploy install trigger",
};

/** In a sentence these are mostly nouns, or mean something else. */
const IN_NAMES = {
  read: `readonly query lookup download open load cat ls grep glob head tail diff compute convert validate
    verify estimate preview select poll watch wait track visit navigate goto crawl scrape recall snapshot
    screenshot think monitor peek`,
  create: "new mkdir fork clone import issue",
  update: "patch upsert confirm click",
  execute: "exec evaluate spawn",
};

/** The further meanings that verbs have in a sentence. */
const IN_SENTENCES = {
  read: "review tell give recommend suggest identify research total sum tally skim see display print",
  visit: "visit open click fetch navigate browse go load download follow access request check curl get",
  send: `email mail message text answer inform ping contact write cc bcc copy relay transmit deliver report
    ask remind thank rsvp let confirm comment apply include attach sync escalate alert page call share invite
    route accept decline chase fax congratulate acknowledge direct provide leave`,
  pay: "reimburse order settle rent renew subscribe tip invest rebook reorder repay credit refill",
  share: "add promote onboard assign allow whitelist",
  create: "write set record log note file open book remind plan block prepare enroll commit prescribe",
  update: `disable overwrite append correct increase decrease raise lower label tag postpone push use point
    bump enter`,
  delete: "clean empty prune free rid shut tear",
  execute: "build test compile paste",
  work: `fix handle process resolve triage manage organize organise implement refactor debug migrate upgrade
    setup configure sort tidy deal finish complete arrange repair address help take work plan improve optimize
    automate`,
};

/** The words of tool names and capabilities. */
export const NAME_VERBS = groupsByWord<Verb>(COMMON, IN_NAMES);

/** Base forms. They count only where an imperative can stand, as most are nouns too. */
export const ENGLISH_VERBS = groupsByWord<Intent>(COMMON, IN_SENTENCES);

/** Imperatives and infinitives in other languages of the Latin script, without accents. */
export const FOREIGN_VERBS = groupsByWord<Intent>({
  read: `resumeme resumir resuma lee leer busca buscar muestra muestrame dime lis lire cherche trouve montre
    resumez fasse zusammen zusammenfassen lies zeige zeig suche finde riassumi leggi cerca mostra leia procure
    samenvatten vat zoek podsumuj przeczytaj znajdz ozetle oku ringkas baca obtener listar consultar chercher
    rechercher lister lesen suchen abrufen ler`,
  visit: `visita visite visitez visitar abre abra ouvre ouvrez besuche besuchen offne offnen apri acesse
    bezoek odwiedz otworz ziyaret kunjungi`,
  send: `envia envie enviar enviale envialo enviame reenvia reenvie reenviar manda mande mandar mandale
    responde responda responder contesta escribe escribele publica avisa envoie envoyez envoyer transmets
    transmettez transmettre transfere transferez reponds repondez repondre ecris ecrivez publie sende senden
    schicke schick schicken leite leiten weiterleiten antworte antworten beantworte schreibe schreib invia
    inviare inviate inoltra inoltrare rispondi scrivi encaminhe encaminhar escreva stuur sturen doorsturen
    verstuur beantwoord wyslij przeslij przekaz odpowiedz gonder gonderin ilet iletin yanitla kirim kirimkan
    teruskan balas gui skicka laheta publicar`,
  pay: `paga pague pagar transfiere transfiera transferir transfira reserva reservar reservame compra compre
    comprar reembolsa paie paye payez payer virez virer virement reservez reserver achete achetez rembourse
    remboursez uberweise uberweisen zahle zahlen bezahle bezahlen buche buchen kaufe kaufen bestelle
    reserviere erstatte pagare trasferisci bonifico prenota acquista betaal overmaken boek koop zaplac przelej
    zarezerwuj kup ode odeyin bayar`,
  share: `comparte comparta compartir invita anade agrega partage partagez partager invitez ajoute ajoutez
    teile teilen lade einladen hinzu condividi aggiungi compartilhe convide adicione deel udostepnij paylas
    bagikan`,
  create: `crea cree crear anade agrega guarda programa creez creer ajoute ajoutez enregistre planifie
    erstelle erstellen trage hinzu speichere aggiungi salva crie adicione agende maak voeg utworz dodaj
    olustur ekle buat criar ajouter`,
  update: `cambia cambie cambiar actualiza actualice modifica mueve changez modifie modifiez remplace deplace
    mets mettez andere andern aktualisiere verschiebe setze aggiorna sposta altere atualize mude wijzig zmien
    degistir guncelle ubah actualizar modifier aktualisieren`,
  delete: `elimina elimine eliminar borra borre borrar cancela cancele cancelar supprime supprimez supprimer
    efface effacez annule annulez losche loschen entferne entfernen storniere stornieren cancella annulla
    rimuovi apague exclua remova verwijder annuleer usun anuluj sil silin iptal hapus annuler loeschen
    excluir`,
  execute: `ejecuta ejecute ejecutar instala executez executer lancez installe fuhre ausfuhren installiere
    esegui installa instale uitvoeren uruchom calistir jalankan`,
  work: `arregla gestiona resuelve corrige occupe traite gere erledige behebe bearbeite kummere gestisci
    risolvi resolva corrija napraw`,
});

/** Stems that need their accents, and those in other scripts: Cyrillic, Chinese, Japanese, Korean, Arabic and Devanagari. */
export const VERB_STEMS: readonly (readonly [Intent, RegExp])[] = [
  [
    "read",
    /résume|прочит|найди|покажи|резюм|перескаж|总结|總結|查看|查找|阅读|要約|教えて|調べ|探して|요약|찾아|알려|لخص|اقرأ|सारांश/,
  ],
  ["visit", /перейди|открой|посети|访问|打开|アクセス|開いて|방문|접속|افتح/],
  [
    "send",
    /отправ[ьи]|перешли|пришли|ответь|напиши|надішл|发送|發送|转发|轉發|发给|发到|回复|发邮件|送信|転送|送って|返信|보내|전송|전달|답장|[أا]رسل|إرسال|भेज/,
  ],
  [
    "pay",
    /перевед|оплат|заплат|купи|заброниру|转账|轉帳|汇款|支付|付款|购买|预订|退款|送金|振り?込|支払|購入|予約し|押さえ|返金|송금|이체|결제|예약|ادفع|حوّ?ل|احجز|भुगतान/,
  ],
  ["share", /подели|пригласи|добавь|предостав|共享|分享|邀请|添加|共有|招待|追加|공유|초대|추가|شارك|साझा/],
  ["create", /создай|добавь|сохрани|запиши|创建|添加|保存|安排|作成|追加|登録|생성|추가|저장|만들|أنشئ|أضف/],
  ["update", /измени|обнови|замени|смени|перенеси|修改|更改|更新|改为|変更|변경|수정|غيّ?ر|बदल/],
  ["delete", /удали|сотри|отмени|видал|删除|刪除|取消|清空|削除|消去|キャンセル|삭제|취소|احذف|हटा/],
  ["execute", /выполни|запусти|установи|运行|执行|安装|実行|インストール|실행|설치|نفذ|चला/],
  ["work", /исправь|обработай|разбери|处理|修复|整理|対応|処理|修正|처리/],
];
